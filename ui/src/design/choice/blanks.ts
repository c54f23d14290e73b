import type { ChoiceDesign } from "../../bindings";

export const BLANK_DESIGN: ChoiceDesign = {
  products: "arena",
  nudges: "shipped",
  pairs: null,
  size: 2,
  strategy: "sequential",
  max_rating_diff: 0.1,
  max_price_diff: 0.5,
  neighborhood: 1,
  price_tolerance: 0.1,
  match_price: false,
  match_reviews: false,
  controls: "each",
  personas: [],
  variables: {},
  exclude: [],
  serve: false,
};
