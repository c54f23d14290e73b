/**
 * The products that a list shows, and the address of its next page.
 * @param {Record<"card" | "name" | "price" | "rating" | "reviews" | "options" | "next", string>} selectors
 */
({ card, name, price, rating, reviews, options, next }) => {
  /** @type {(within: ParentNode, selector: string) => HTMLAnchorElement | null} */
  const find = (within, selector) => within.querySelector(selector);
  /** @type {(item: Element, selector: string) => string} */
  const words = (item, selector) => {
    const found = find(item, selector);
    const texts = found ? [found.innerText, found.title, found.ariaLabel] : [];
    return texts.find((text) => (selector === name ? text : /\d/.test(text ?? ""))) ?? "";
  };
  const products = [...document.querySelectorAll(card)].map((item) => ({
    texts: [name, price, rating, reviews].map((selector) => words(item, selector).trim()),
    url: (item.querySelector(name)?.closest("a") ?? find(item, "a[href]"))?.href ?? "",
    has_options: item.querySelector(options) !== null,
  }));
  const category = document.querySelector("h1")?.innerText.trim() ?? document.title;
  return { category, products, next: find(document, next)?.href ?? null };
};
