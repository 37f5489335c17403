name: flip
source code: |
  blank: ' '
  start state: go
  synonyms:
    stop: {L: done}
  table:
    go:
      [0, a]: {write: 1, R}
      '1': {write: 0, R: }
      ' ': stop
    done:
