// Never committed. The constraint rhg_word makes the next writer of this node wait for our end.
CREATE (:Rhg {graph: '\u001Flock', word: 'write-back'})
