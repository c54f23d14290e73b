// `npm run schema`: writes the JSON Schema of study files, which the command has compiled in.

import { writeFileSync } from "node:fs";

import { SCHEMA_FILE, studySchema } from "./schema.js";

writeFileSync(SCHEMA_FILE, `${JSON.stringify(studySchema(), null, 2)}\n`);
