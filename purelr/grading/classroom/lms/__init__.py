"""The formats of a learning management system (LMS): Canvas or Moodle.

Input: the paths in a download, and the gradebook that the instructor exported. Output: the
submitter of each file, the gradebook members who get each grade, the gradebook to upload, and the
names and formats of the feedback files. This package imports nothing from the rest of `classroom`.

Read `services.py` first.

    services.py          the functions to call; each dispatches to Canvas or Moodle
    canvas.py            Canvas's file names and gradebook columns
    moodle.py            Moodle's directory names, and the participants or team that each denotes
    moodle_worksheet.py  the columns and statuses of Moodle's grading worksheet
    matching.py          a submitter, and their match in a gradebook
    gradebook.py         a gradebook and its members, independent of the LMS
    feedback_formats.py  encodes feedback as a file of the type that the LMS will give it
    csv_input.py         reads a CSV file as an LMS exported it or a spreadsheet saved it
"""
