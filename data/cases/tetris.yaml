instruction: >-
  Make a whole game of Tetris that I play in the browser with the arrow keys.
  New pieces keep coming, full rows clear, and the game is over when the stack reaches the top.
checks:
  - behaviour: tetris
