class Stored:
    def __init__(s, t, m):
        s.failures = [f for f in t["cells"]["failure"] if f]
