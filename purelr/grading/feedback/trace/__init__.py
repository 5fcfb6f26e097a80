"""Show an answer's variables step by step, for --trace.

The inputs are an answer and one case, and the output is lines of text. Read tracing.py first.

    tracing.py  runs the tracer in the sandbox, and formats its steps
    tracer.py   the tool that records the steps, in the student's interpreter
"""
