trusts-experts:
  { text: I go by what experts recommend., variable: Authority Nudge, sensitivity: Increased }
distrusts-experts:
  { text: I put no trust in what experts recommend., variable: Authority Nudge, sensitivity: Decreased }
tight-budget: { text: Money is tight for me., variable: Price, sensitivity: Increased }
pays-for-quality:
  { text: I will gladly pay more for something better., variable: Price, sensitivity: Decreased }
values-ratings:
  { text: How other buyers rate a product matters a lot to me., variable: Rating, sensitivity: Increased }
ignores-ratings:
  { text: I do not care what other buyers think., variable: Rating, sensitivity: Decreased }
