instruction: >-
  Make a web page that shows how many times it has been viewed, by all visitors together.
  Store the total, and raise it by one with each visit.
checks:
  - behaviour: view_counter
