instruction: Make a web page with a box that I can move around smoothly by dragging it with the mouse.
checks:
  - behaviour: movable_box
