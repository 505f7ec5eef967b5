def summary(s):
    return ""
