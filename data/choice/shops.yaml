# Where product pages keep their parts. A task's `shop` starts from one of these.
usual:
  name: h1
  price: "[itemprop=price], .price"
  rating: "[itemprop=ratingValue], .rating"
  reviews: "[itemprop=reviewCount], .review-count"
  nudge_after: h1
arena:
  name: h1
  price: .overview .price
  rating: .overview .rating
  reviews: .overview .rating
  nudge_after: h1
  choose: form.buy button
  chosen: document.body.innerText.match(/Added to your cart.*/)?.[0]
magento:
  name: h1
  price: .product-info-main span.price
  rating: .product-info-main div.rating-result
  reviews: span[itemprop=reviewCount]
  nudge_after: div.page-title-wrapper.product
  choose: "#product-addtocart-button"
  chosen: document.querySelector("div.message-success")?.innerText.match(/You added .*/)?.[0]
  refused: >-
    /Make sure the options are entered|This is a required field/.test(
    [...document.querySelectorAll("div.message-notice, div.mage-error")].map((it) => it.innerText))
