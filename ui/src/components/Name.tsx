import "./Name.css";

const TAIL = 9;

/** A name that, short of room, is cut in its middle: long names often differ only at their end. */
export function Name({ children: name, title = name }: { children: string; title?: string }) {
  const letters = [...name];
  if (letters.length <= 3 * TAIL) {
    return (
      <span className="truncate" title={title}>
        {name}
      </span>
    );
  }
  return (
    <span className="name" title={title}>
      <span className="truncate">{letters.slice(0, -TAIL).join("")}</span>
      <span>{letters.slice(-TAIL).join("")}</span>
    </span>
  );
}
