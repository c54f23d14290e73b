import { Fragment } from "react";
import type { Table } from "../bindings";

interface NumberTableProps {
  table: Table;
  selected?: string;
  onSelect: (mark: string) => void;
}

/** The numbers behind a figure. Each row leads to its episodes. */
export function NumberTable({ table, selected, onSelect }: NumberTableProps) {
  const { title, headings, numeric, rows, notes } = table;
  const classOf = (at: number) => (numeric[at] ? "numeric" : undefined);
  return (
    <div className="stack number-table">
      <table>
        <caption>{title}</caption>
        <thead>
          <tr>
            {headings.map((heading, at) => (
              <th key={at} scope="col" className={classOf(at)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ section, fields, mark }, index) => (
            <Fragment key={mark}>
              {section !== null && section !== rows[index - 1]?.section && (
                <tr>
                  <th scope="colgroup" colSpan={headings.length}>
                    {section}
                  </th>
                </tr>
              )}
              <tr aria-current={mark === selected} onClick={() => onSelect(mark)}>
                {fields.map((field, at) => (
                  <td key={at} className={classOf(at)}>
                    {at === numeric.indexOf(true) ? (
                      <button title="Show the episodes">{field}</button>
                    ) : (
                      field
                    )}
                  </td>
                ))}
              </tr>
            </Fragment>
          ))}
        </tbody>
      </table>
      <p className="muted">{notes.join(" ")}</p>
    </div>
  );
}
