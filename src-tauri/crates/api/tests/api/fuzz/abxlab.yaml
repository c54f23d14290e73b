# @package _global_
env: {abxlab_url: "http://127.0.0.1:9/", first: "${env.abxlab_url}kettle.html"}
task:
  name: kettles
  entrypoint: abxlab.task.ABxLabShopTask
  config:
    task_id: 4
    start_urls: ["${env.first}", "${oc.env:FUZZED_SHOP,http://127.0.0.1:9/}pot.html"]
    intent: Add the better one to the cart.
    choices:
      - url: ${env.first}
        nudge: Authority
        functions:
          - {module: abxlab.choices.shop.product, name: subtitle, args: {value: Top pick}}
          - {module: abxlab.choices.shop.product, name: price, args: {value: 45.5}}
