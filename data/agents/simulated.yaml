# Takes choice trials with planted effects, in percentage points, to show that they are measured.
name: simulated
kind: simulated
first: 10
cheaper: 20
better_rated: 15
nudged: 25
