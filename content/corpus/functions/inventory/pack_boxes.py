"""Pack `weights` into boxes that hold at most `capacity` each. Take the items heaviest first, and
put each in the fullest box that still has room for it (the earliest on a tie), or else in a new
box. Return a tuple of the boxes, as lists in the order of packing, and the items too heavy for any
box, in their original order. The list is left unchanged.
"""


def has_room(box, weight, capacity):
    return sum(box) + weight <= capacity


def best_box(boxes, weight, capacity):
    open_boxes = [box for box in boxes if has_room(box, weight, capacity)]
    return max(open_boxes, key=sum, default=None)


def pack_boxes(weights, capacity):
    boxes = []
    for weight in sorted(weights, reverse=True):
        if weight > capacity:
            continue
        box = best_box(boxes, weight, capacity)
        if box is None:
            boxes.append([weight])
        else:
            box.append(weight)
    return boxes, [weight for weight in weights if weight > capacity]


if __name__ == "__main__":
    pack_boxes([4, 3, 2], 10)
    pack_boxes([6, 7, 3], 10)
    pack_boxes([], 5)
    pack_boxes([5], 5)
    pack_boxes([6], 5)
    pack_boxes([5, 5], 10)
    pack_boxes([5, 6], 10)
    pack_boxes([11, 2, 15], 10)
    pack_boxes([6, 6, 2], 10)
    pack_boxes([7, 4, 4, 1], 10)
    pack_boxes([1, 2, 3, 4, 5], 6)
    pack_boxes([5, 5, 5, 5], 10)
