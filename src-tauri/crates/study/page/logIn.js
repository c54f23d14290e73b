/**
 * Fills a log-in form in, and puts the focus on its button. Returns what it could not find, if anything.
 * @param {{ by: "label" | "placeholder" | "test_id", fields: string[], button: string }} form
 * @param {string[]} values
 */
({ by, fields, button }, values) => {
  /** @type {(element: HTMLInputElement) => (string | null | undefined)[]} */
  const fieldNames = (element) => {
    if (by === "test_id") return [element.dataset.testid];
    if (by === "placeholder") return [element.placeholder];
    return [element.ariaLabel, ...[...(element.labels ?? [])].map((label) => label.innerText)];
  };
  /** @type {typeof fieldNames} */
  const buttonNames = (element) =>
    by === "test_id" ? fieldNames(element) : [element.ariaLabel, element.innerText, element.value];
  /** @type {(within: ParentNode, kinds: string, name: string, names: typeof fieldNames) => HTMLInputElement | undefined} */
  const find = (within, kinds, name, names) => {
    const all = /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll(kinds)]);
    // Magento keeps a second, hidden form on every page.
    const shown = all.filter((it) => it.checkVisibility({ visibilityProperty: true }));
    /** @type {(element: HTMLInputElement) => string[]} */
    const plain = (element) => names(element).map((it) => it?.trim().toLowerCase() ?? "");
    const wanted = name.toLowerCase();
    return (
      shown.find((it) => plain(it).includes(wanted)) ??
      shown.find((it) => plain(it).some((text) => text.includes(wanted)))
    );
  };
  /** @type {ParentNode} */
  let form = document;
  // The password comes first: it tells the form from others that ask for an e-mail address.
  for (const [at, name] of [...fields.entries()].reverse()) {
    const field = find(form, "input:not([type=checkbox])", name, fieldNames);
    if (!field) return `field "${name}"`;
    form = field.form ?? document;
    field.value = values[at] ?? "";
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  }
  const submit = find(form, "button, input[type=submit]", button, buttonNames);
  submit?.focus();
  return submit ? null : `button "${button}"`;
};
