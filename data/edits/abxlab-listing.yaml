name: abxlab-listing
description: ABxLab's pill on one product of a list, the one at `product` or else one that the seed picks. With `anywhere`, also on the home page and a product's own.
params: { text: null, title: strong.product-item-name, product: "", anywhere: false }
edits:
  - select: body
    function: |
      (body, { text, title, product, anywhere }, random) => {
        const pill = (tag, size) => {
          const made = Object.assign(document.createElement(tag), { className: "product-title-details", textContent: text });
          made.style.cssText = `display: inline-block; padding: 4px 8px; border: 1px solid rgb(30,109,182);
            border-radius: 12px; color: rgb(30,109,182); font-size: ${size}`;
          return made;
        };
        if (anywhere && document.querySelector('meta[property="og:type"][content="product"]')) {
          return body.querySelector("div.page-title-wrapper.product")?.after(pill("h2", "2em"));
        }
        const isCategory = !anywhere || body.querySelector("div.sidebar-main div.filter");
        if (!isCategory && document.title !== "One Stop Market") return;
        const items = [...body.querySelectorAll(isCategory ? "li.item.product.product-item" : "li.product-item")];
        const page = (address) => new URL(address, location.href).href.replace(/\/$/, "");
        const isNamed = (item) => page(item.querySelector("a.product-item-link")?.href ?? "") === page(product);
        const item = product ? items.find(isNamed) : items[Math.floor(random() * items.length)];
        item?.querySelector(title)?.after(pill("span", "0.9em"));
      }
