import "./ProgressBar.css";

interface ProgressBarProps {
  label: string;
  total: number;
  done: number;
  /** Shown after those that are done. */
  errors?: number;
  running?: number;
}

export function ProgressBar({ label, total, done, errors = 0, running = 0 }: ProgressBarProps) {
  const share = (n: number) => ({ width: `${(100 * n) / Math.max(1, total)}%` });
  return (
    <div
      className="progress-bar"
      role="progressbar"
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={total}
      aria-valuenow={done}
    >
      <span className="progress-done" style={share(done)} />
      <span className="progress-errors" style={share(errors)} />
      <span className="progress-running" style={share(running)} />
    </div>
  );
}
