def review(layout, imports, tree):
    return []
