"""What users have stored, exactly as an earlier purelr wrote it. Never regenerate these files.

format_1/ is from c3a00cc, format_2/ from cf7c242, and release_0_2/ from 14c5c90.
"""

collect_ignore_glob = ["format_*", "release_*"]
