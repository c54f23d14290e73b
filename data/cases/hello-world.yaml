instruction: Make a web page that says hello world.
checks:
  - behaviour: hello_world
