"""The three applications of the logistic deck, each a binary classifier.

The input is labelled examples, and the output is blocks that report how well the model does. Read
examples.py first. Each application defines `learn`, `predict` and `build_weight_blocks`.

    examples.py    labelled examples; splits them, and trains and evaluates an application
    diagnosis.py   classifies rows of measurements
    sentiment.py   classifies reviews
    faces.py       classifies greyscale images
    readers.py     reads examples from the user's files
    synthetic.py   generates reviews and images

The functions that the lessons' examples call, such as `examples.split` and `synthetic.pictures`,
have short names that are part of the public API.
"""
