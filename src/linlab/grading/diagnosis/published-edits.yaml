# Samples that write-ups in circulation move in a textbook's table. Students copy the edited table.
the perceptron lab, on Duda, Hart and Stork's ω1 and ω3:
  - {from: [2.9, 2.1], to: [2.9, 8]}
  - {from: [-3.0, -2.9], to: [-3.0, 6]}
