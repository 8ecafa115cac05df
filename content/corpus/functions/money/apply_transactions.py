"""Apply the amounts in order to `balance`: deposits are positive and withdrawals negative. A
withdrawal that would take the balance below minus `overdraft` is refused. Each accepted withdrawal
that leaves the balance negative costs a further fee of 5, even if that passes the overdraft. Return
a tuple of the final balance and the indices of the refused amounts.
"""


def apply_transactions(balance, amounts, overdraft):
    refused = []
    for index, amount in enumerate(amounts):
        is_withdrawal = amount < 0
        if is_withdrawal and balance + amount < -overdraft:
            refused.append(index)
            continue
        balance += amount
        if is_withdrawal and balance < 0:
            balance -= 5
    return balance, refused


if __name__ == "__main__":
    apply_transactions(100, [50, -30], 0)
    apply_transactions(20, [-50, 10], 0)
    apply_transactions(10, [], 0)
    apply_transactions(10, [-10], 0)
    apply_transactions(10, [-11], 0)
    apply_transactions(10, [-11], 20)
    apply_transactions(10, [-30], 20)
    apply_transactions(10, [-31], 20)
    apply_transactions(-50, [10, 0], 20)
    apply_transactions(0, [-1, -1, -9], 15)
    apply_transactions(5, [-9, 20, -9, -40], 0)
