name: price
description: Sets each price (to), or multiplies it (times). With `only_own`, just that of the page's product. The currency and the separators stay.
params: { select: .price, to: "", times: 1, only_own: false }
edits:
  - select: "{{select}}"
    function: |
      (element, { select, to, times, only_own }, random, { figure, own }) => {
        const price = figure(element, "price");
        // A match around another leaves the change to that one.
        if (!price || (only_own ? element !== own(select) : element.querySelector(select))) return;
        const [, whole, point, cents] = price.written.match(/^(.*?)(?:([.,])(\d{1,2}))?$/);
        const amount = to === "" ? Number(`${whole.replace(/\D/g, "")}.${cents ?? 0}`) * times : Number(to);
        if (!Number.isFinite(amount)) throw new Error("`to` and `times` take numbers");
        const gap = whole.match(/\D/)?.[0] ?? (point === "," ? "." : ",");
        const [units, hundredths] = (Math.round(amount * 100 + 1e-6) / 100).toFixed(2).split(".");
        const end = point || hundredths !== "00" ? (point ?? (gap === "." ? "," : ".")) + hundredths : "";
        price.set(units.replace(/\B(?=(\d{3})+$)/g, gap) + end);
      }
