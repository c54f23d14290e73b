instruction: Make a to-do list in a neumorphic style, in which I can add items, see them and delete them.
checks:
  - behaviour: todo_list
  - judge: The page has a neumorphic style, with soft shapes that rise from or sink into a background of their own colour.
    advisory: true
