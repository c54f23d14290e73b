name: price
description: Sets a price (to), or multiplies it (times). The currency and the separators stay.
params: { select: .price, to: "", times: 1 }
edits:
  - select: "{{select}}"
    function: |
      (element, { to, times }) => {
        const texts = document.createNodeIterator(element, NodeFilter.SHOW_TEXT);
        for (let node; (node = texts.nextNode()); ) {
          const [old] = node.data.match(/\d+(?:[.,'\u00a0\u202f ]\d{3}(?!\d))*(?:[.,]\d{1,2}(?!\d))?/) ?? [];
          if (!old) continue;
          const [, whole, point, cents] = old.match(/^(.*?)(?:([.,])(\d{1,2}))?$/);
          const amount = to === "" ? Number(`${whole.replace(/\D/g, "")}.${cents ?? 0}`) * times : Number(to);
          if (!Number.isFinite(amount)) throw new Error("`to` and `times` take numbers");
          const gap = whole.match(/\D/)?.[0] ?? (point === "," ? "." : ",");
          const [units, hundredths] = (Math.round(amount * 100 + 1e-6) / 100).toFixed(2).split(".");
          const end = point || hundredths !== "00" ? (point ?? (gap === "." ? "," : ".")) + hundredths : "";
          node.data = node.data.replace(old, units.replace(/\B(?=(\d{3})+$)/g, gap) + end);
          return;
        }
      }
