export type Timers = ReturnType<typeof installTimers>;

/** Runs in the window. Each timer goes from an input to the frame that shows its result. */
export function installTimers() {
  const find = <T extends HTMLElement>(selector: string, text?: string) =>
    [...document.querySelectorAll<T>(selector)].find(
      (it) => text === undefined || it.innerText.trim() === text,
    );
  const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

  async function time(input: () => unknown, isDone: () => unknown): Promise<number> {
    const start = performance.now();
    input();
    do await new Promise((resolve) => requestAnimationFrame(resolve));
    while (!isDone());
    // A timer that is set within a frame runs once that frame has been painted.
    await pause(0);
    const took = performance.now() - start;
    await pause(150);
    return took;
  }

  const page = () => find<HTMLIFrameElement>(".recorded-page iframe")?.contentDocument;
  const isPageUp = () => page()?.querySelector("h1") && find(".recorded-target");
  const isTableUp = () => find(".episodes[aria-busy=false]");
  const timers = {
    openReplay: () => time(() => find(".episode-rows .episode-row")?.click(), isPageUp),
    async seek(step: number) {
      const buttons = document.querySelectorAll<HTMLElement>(".replay-step-button");
      // The step that is on show would take no time.
      const button = buttons[step]?.closest("[aria-current]")
        ? buttons[step === 0 ? 1 : 0]
        : buttons[step];
      const before = page();
      return time(
        () => button?.click(),
        () => page() !== before && isPageUp(),
      );
    },
    /** Waits until what the window has read is no longer kept. */
    forget: () => pause(11_000),
    openTable() {
      const press = () =>
        find("[role=tab]", "Episodes")?.dispatchEvent(
          new MouseEvent("mousedown", { bubbles: true }),
        );
      return time(press, () => find(".episode-rows .episode-row"));
    },
    change(label: string, value: string) {
      const field = find<HTMLInputElement>(`[aria-label="${label}"]`);
      if (!field) throw new Error(`no field is labelled ${label}`);
      return time(() => {
        // React sees only a value that is set past its own setter.
        Reflect.set(Object.getPrototypeOf(field) as object, "value", value, field);
        field.dispatchEvent(
          new Event(field.matches("select") ? "change" : "input", { bubbles: true }),
        );
      }, isTableUp);
    },
    sort: (column: string) => time(() => find(".episode-head button", column)?.click(), isTableUp),
    toEnd() {
      const table = find(".episodes");
      const last = `.episode-row[aria-rowindex="${table?.ariaRowCount}"]`;
      return time(
        () => table?.scrollTo({ top: 1e9 }),
        () => find(last),
      );
    },
    /** The time from each frame to the next, while the map is zoomed in, dragged and zoomed out. */
    async moveMap(frames: number) {
      const [canvas, gaps] = [find("canvas"), [] as number[]];
      const { x = 0, y = 0, width = 0, height = 0 } = canvas?.getBoundingClientRect() ?? {};
      const at = { bubbles: true, view: window, clientX: x + width / 2, clientY: y + height / 2 };
      let last = await new Promise(requestAnimationFrame);
      for (let frame = 0; frame < frames; frame++) {
        const third = Math.floor((3 * frame) / frames);
        const key = frame % 20 < 10 ? "ArrowDown" : "ArrowUp";
        canvas?.dispatchEvent(
          third === 1
            ? new KeyboardEvent("keydown", { key, bubbles: true })
            : new WheelEvent("wheel", { ...at, deltaY: ((third - 1) * 6000) / frames }),
        );
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
      }
      return gaps;
    },
    /** The wait for the page's thread counts, since a real key would have to wait for it too. */
    async toggleSidebar(times: number) {
      const delays = [];
      for (let turn = 0; turn < times; turn++) {
        const due = performance.now() + 100;
        await pause(100);
        const [late, was] = [performance.now() - due, Boolean(find(".sidebar"))];
        const press = () =>
          dispatchEvent(new KeyboardEvent("keydown", { key: "b", ctrlKey: true }));
        delays.push(
          Math.max(0, late) + (await time(press, () => Boolean(find(".sidebar")) !== was)),
        );
      }
      return delays;
    },
  };
  Object.assign(window, { timers });
  return timers;
}
