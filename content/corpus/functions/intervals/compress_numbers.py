"""Write non-negative integers (in any order, possibly repeated) as ascending, comma-separated runs,
such as "1-3,5,7-8". Two or more consecutive numbers make a run "first-last". No numbers give "".
"""


def compress_numbers(numbers):
    runs = []
    for number in sorted(set(numbers)):
        if runs and number == runs[-1][1] + 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    labels = [str(first) if first == last else f"{first}-{last}" for first, last in runs]
    return ",".join(labels)


if __name__ == "__main__":
    compress_numbers([1, 2, 3, 5])
    compress_numbers([7, 8])
    compress_numbers([])
    compress_numbers([4])
    compress_numbers([1, 3, 5])
    compress_numbers([3, 1, 2])
    compress_numbers([2, 2, 3])
    compress_numbers([0, 1, 9, 10, 11])
    compress_numbers([5, 5])
    compress_numbers([16, 1, 8, 7, 2])
