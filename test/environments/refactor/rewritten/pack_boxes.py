def pack_boxes(weights, capacity):
    oversized = [weight for weight in weights if weight > capacity]
    boxes = []
    for weight in sorted((weight for weight in weights if weight <= capacity), reverse=True):
        fitting = [box for box in boxes if sum(box) + weight <= capacity]
        if fitting:
            max(fitting, key=sum).append(weight)
        else:
            boxes.append([weight])
    return boxes, oversized
