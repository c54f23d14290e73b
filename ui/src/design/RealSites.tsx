import type { RealSites as Rules } from "../bindings";
import { WordsField } from "../components/fields";
import { LabelledCheckbox } from "../components/Form";
import { NumberField } from "../components/NumberField";
import { Section } from "./Choices";
import type { Editor } from "./drafts";

/** Shown once a task is on a site that somebody else serves. */
export function RealSites({ editor: { draft, edit } }: { editor: Editor }) {
  const { tasks, real_sites, freeze } = draft.study;
  // A placeholder stands for a site of the user's own.
  if (
    !tasks.some(
      ({ url, choice }) =>
        (url !== null && !url.startsWith("__")) || (choice && choice.products !== "arena"),
    )
  )
    return null;
  const set = (change: Partial<Rules>) => edit({ real_sites: { ...real_sites, ...change } });
  return (
    <Section
      title="Real sites"
      hint="On hosts that are not this machine, checking out and paying are blocked."
    >
      <div className="real-sites">
        <NumberField
          label="Seconds between pages"
          least={0}
          most={3600}
          value={real_sites.pause}
          onChange={(pause) => set({ pause })}
        />
        <WordsField
          label="Also block"
          placeholder="*/order/submit"
          value={real_sites.block}
          onChange={(block) => set({ block })}
        />
        <WordsField
          label="Let through"
          placeholder="*/checkout/basket"
          value={real_sites.unblock}
          onChange={(unblock) => set({ unblock })}
        />
      </div>
      <LabelledCheckbox
        checked={freeze}
        onChange={(freeze) => edit(freeze ? { freeze } : { freeze, freeze_also: [] })}
      >
        Freeze pages
        <span className="muted">
          The start pages are fetched once, so prices cannot drift between arms.
        </span>
      </LabelledCheckbox>
    </Section>
  );
}
