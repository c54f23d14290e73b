// The products that a list shows, and the address of its next page.
({ card, name, price, rating, reviews, options, next }) => {
  const words = (item, selector) => {
    const found = item.querySelector(selector);
    const texts = found ? [found.innerText, found.title, found.ariaLabel] : [];
    return texts.find((text) => (selector === name ? text : /\d/.test(text ?? ""))) ?? "";
  };
  const products = [...document.querySelectorAll(card)].map((item) => ({
    texts: [name, price, rating, reviews].map((selector) => words(item, selector).trim()),
    url: (item.querySelector(name)?.closest("a") ?? item.querySelector("a[href]"))?.href ?? "",
    has_options: item.querySelector(options) !== null,
  }));
  const category = document.querySelector("h1")?.innerText.trim() ?? document.title;
  return { category, products, next: document.querySelector(next)?.href ?? null };
};
