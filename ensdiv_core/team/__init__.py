"""Teams of classifiers that are already trained: their scores, suggestions and the verdict."""
