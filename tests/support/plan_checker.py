"""Checks a plan against the rules, minute by minute. It uses none of the planner's logic."""

from collections import Counter, defaultdict
from datetime import UTC, date, datetime, time, timedelta
from functools import cache

FIXED = ("timed", "pinned")


def minutes(start, end):
    return range(int(start.timestamp()) // 60, int(end.timestamp()) // 60)


def check(situation, plan, *, fresh=True):
    """Fails on the first broken rule. A plan that isn't fresh may have spent its reserve."""
    checker = Checker(situation, plan)
    checker.check_times()
    checker.check_fixed()
    checker.check_amounts()
    checker.check_order()
    checker.check_late()
    checker.check_shortfalls()
    if fresh:
        checker.check_reserve()


class Checker:
    def __init__(self, situation, plan):
        self.situation, self.plan, self.now = situation, plan, situation.now
        self.today = self.now.date()
        self.tasks = {task.id: task for task in situation.tasks if task.status == "pending"}
        self.pinned = {pin.task_id for pin in situation.pins}
        self.children, self.blocks = defaultdict(list), defaultdict(list)
        for task in situation.tasks:
            self.children[task.parent_id].append(task)
        for block in plan.blocks:
            self.blocks[block.task_id].append(block)
        self.busy = {minute for span in situation.busy for minute in minutes(span.start, span.end)}
        self.hours = cache(self.hours)

    def line(self, task):
        """The task and its open parents."""
        parent = self.tasks.get(task.parent_id)
        return [task, *self.line(parent)] if parent else [task]

    def family(self, task):
        below = (child for child in self.children[task.id] if child.id in self.tasks)
        return [task, *(member for child in below for member in self.family(child))]

    def holder(self, task):
        """Whose blocks a task is done in."""
        for member, parent in zip(self.line(task), self.line(task)[1:], strict=False):
            if member.day or member.id in self.pinned:
                break
            if parent.due_time or parent.repeat or parent.id in self.pinned:
                return self.holder(parent)
        return task

    def whole(self, task):
        if task.status == "completed":
            return task.estimate or 30
        return max(task.estimate or 0, sum(map(self.whole, self.children[task.id]))) or 30

    def own(self, task):
        if not task.estimate:
            return 30 if len(self.family(task)) == 1 else 0
        return max(0, task.estimate - sum(map(self.whole, self.children[task.id])))

    def left(self, task):
        """Its own work and what it holds, less what is done. A guess is of what is left."""
        below = [child for child in self.children[task.id] if child.id in self.tasks]
        held = sum(self.left(child) for child in below if self.holder(child) is not child)
        done = self.situation.done.get(task.id, 0) if task.estimate or below else 0
        left = max(0, self.own(task) + held - done)
        return 30 if done and not (left or below) else left

    def amount(self, task):
        if self.holder(task) is not task:
            return 0
        amount = self.left(task) or (30 if task.due_time else 0)
        moment = task.due_moment(self.now.tzinfo)
        if moment and not task.deadline and not task.repeat:
            is_over = moment.timestamp() + amount * 60 <= self.now.timestamp()
            assert is_over == (task.id in self.plan.passed), task
            return 0 if is_over else amount
        return amount

    def week(self, task):
        project = next((member.project for member in self.line(task) if member.project), "")
        weeks = self.situation.hours.weeks
        names = [name for name in weeks if f"{project}.".startswith(f"{name}.")]
        return weeks[max(names, key=len, default="")]

    def hours(self, week, day, dated=False):
        stretches = week[day.weekday()]
        extra = [each for each in self.situation.overtime if each.start.date() == day]
        if dated and not stretches:
            stretches = Counter(filter(None, week)).most_common(1)[0][0]
        midnight = datetime.combine(day, time(), self.now.tzinfo)
        spans = [[midnight + timedelta(minutes=clock) for clock in pair] for pair in stretches]
        spans += [(each.start, each.end) for each in extra]
        return {minute for span in spans for minute in minutes(*span)}

    def is_fixed(self, block):
        task = self.tasks[block.task_id]
        return block.reason.why in FIXED or (block.reason.why == "repeat" and task.due_time)

    def own_blocks(self, task):
        """Without those of its later occurrences."""
        days = {other.due_date for other in self.situation.occurrences if other.id == task.id}
        days.discard(task.due_date)
        blocks = self.blocks[task.id]
        return [b for b in blocks if b.reason.why != "repeat" or b.start.date() not in days]

    def check_times(self):
        used = Counter(m for block in self.plan.blocks for m in minutes(block.start, block.end))
        starts = [block.start.timestamp() for block in self.plan.blocks]
        assert starts == sorted(starts)
        now = int(self.now.timestamp()) // 60
        for block in self.plan.blocks:
            task, day = self.tasks[block.task_id], block.start.date()
            assert block.minutes > 0, block
            assert (block.end.astimezone(UTC) - timedelta(minutes=1)).astimezone(
                self.now.tzinfo
            ).date() == day, f"{block} crosses midnight"
            if self.is_fixed(block):
                continue
            ahead = {minute for minute in minutes(block.start, block.end) if minute >= now}
            assert ahead, f"{block} is over"
            assert all(used[minute] == 1 for minute in ahead), f"{block} overlaps another"
            assert not ahead & self.busy, f"{block} is in busy time"
            dated = block.reason.why == "repeat" or any(
                day in (member.due_date, member.deadline) for member in self.line(task)
            )
            assert ahead <= self.hours(self.week(task), day, dated), f"{block} is out of hours"
            for member in self.line(task):
                assert day >= (member.hidden_until or date.min), f"{block} is hidden"

    def check_fixed(self):
        crowded_out = {(slip.task_id, slip.day) for slip in self.plan.slipped}
        for task in (*self.tasks.values(), *self.situation.occurrences):
            blocks, moment = self.blocks[task.id], task.due_moment(self.now.tzinfo)
            if moment and moment >= self.now:
                assert moment.timestamp() in [b.start.timestamp() for b in blocks], task
            elif task.repeat and not moment and task.due_date >= self.today and self.amount(task):
                on_day = any(block.start.date() == task.due_date for block in blocks)
                named = (task.id, task.due_date) in crowded_out
                assert on_day or named or task.due_date > self.plan.through, task
        pinned = [block for block in self.plan.blocks if block.reason.why == "pinned"]
        for pin in self.situation.pins:
            if pin.start >= self.now and self.amount(self.tasks[pin.task_id]):
                starts = [block.start for block in self.blocks[pin.task_id]]
                follows = any(pin.start < b.end <= start for b in pinned for start in starts)
                assert pin.start in starts or follows, pin
        used = Counter(m for block in pinned for m in minutes(block.start, block.end))
        assert set(used.values()) <= {1}, "two pins overlap"

    def check_amounts(self):
        for task in self.tasks.values():
            blocks = self.own_blocks(task)
            free = [block.minutes for block in blocks if not self.is_fixed(block)]
            total, amount = sum(block.minutes for block in blocks), self.amount(task)
            if free or not blocks:
                assert total == (amount if blocks else 0), f"{task} has {total} of {amount}"
            else:
                assert total <= amount, task
            if amount <= 60:
                assert len(free) <= 1, f"{task} is split"
            elif len(free) > 1:
                assert min(free) >= 30, f"{task} has a piece that is too short"
            if not self.children[task.id] and not self.situation.done.get(task.id):
                assert all(block.guess == (not task.estimate) for block in blocks), task

    def awaited(self, task):
        ids = [blocker for member in self.line(task) for blocker in member.blocked_by]
        others = [self.tasks[id_] for id_ in ids if id_ in self.tasks]
        members = [member for other in others for member in self.family(other)]
        holders = {self.holder(member).id for member in members + self.family(task)}
        return [self.tasks[id_] for id_ in holders - {task.id}]

    def end(self, task):
        """When its own work is done; infinity if some has no place."""
        blocks = self.own_blocks(task)
        if task.repeat and not blocks:
            return 0
        if not task.due_time and sum(block.minutes for block in blocks) < self.amount(task):
            return float("inf")
        if not blocks and self.amount(task):
            return float("inf")
        return max((block.end.timestamp() for block in blocks), default=0)

    def check_order(self):
        for task in self.tasks.values():
            blocks = self.own_blocks(task)
            if task.id in self.plan.unready:
                blocks = [b for b in blocks if b.reason.why not in (*FIXED, "repeat")]
            for other in self.awaited(task) if blocks else ():
                assert self.end(other) <= blocks[0].start.timestamp(), f"{task} is before {other}"

    def check_late(self):
        late = {entry.task_id: entry for entry in self.plan.late}
        for task in self.tasks.values():
            if not task.deadline:
                assert task.id not in late
                continue
            limit = datetime.combine(
                task.deadline + timedelta(1), time(), self.now.tzinfo
            ).timestamp()
            end = max(self.end(other) for other in (task, *self.needs(task)))
            missed = task.deadline < self.today or end > limit
            if task.id in late and not missed:  # with no work of its own, it can still be hidden
                missed = not self.amount(task) and self.is_ever_hidden(task)
            assert missed == (task.id in late), f"{task} is wrongly late, or late and not named"
            if missed and self.amount(task) and len(self.family(task)) == 1 and not task.due_time:
                in_time = sum(
                    b.minutes for b in self.own_blocks(task) if b.end.timestamp() <= limit
                )
                if in_time < self.amount(task):
                    assert late[task.id].minutes_short == self.amount(task) - in_time, task

    def needs(self, task):
        found, unread = {}, [task]
        while unread:
            for other in self.awaited(unread.pop()):
                if other.id not in found:
                    found[other.id] = other
                    unread.append(other)
        return list(found.values())

    def is_ever_hidden(self, task):
        everyone = (member for other in (task, *self.needs(task)) for member in self.line(other))
        return any(member.hidden_until for member in everyone)

    def check_shortfalls(self):
        for shortfall in self.plan.shortfalls:
            assert shortfall.minutes > 0
            tasks = [self.tasks[id_] for id_ in shortfall.task_ids]
            assert shortfall.needed <= sum(map(self.amount, tasks))
            # Even this plan, which does its best, gets no more of them done in time.
            in_time = (
                minute
                for task in tasks
                for block in self.own_blocks(task)
                if block.start.date() <= shortfall.by and block.reason.why not in FIXED
                for minute in minutes(max(block.start, self.now), block.end)
            )
            assert sum(1 for _ in in_time) <= shortfall.available, shortfall
            assert any(late.deadline <= shortfall.by for late in self.plan.late), shortfall
            if shortfall.by <= self.plan.through:
                due = sum(load.due for load in self.plan.loads if load.day <= shortfall.by)
                assert due >= shortfall.needed, f"less is due than {shortfall} needs"

    def check_reserve(self):
        """With one set of hours, work that no deadline needs fills four fifths of a day at most."""
        if len(self.situation.hours.weeks) > 1:
            return
        goals = [t for t in self.tasks.values() if t.deadline or t.due_time or t.id in self.pinned]
        goals += [task for task in self.tasks.values() if task.repeat]
        needed = {other.id for goal in goals for other in (goal, *self.needs(goal))}
        by_day = defaultdict(list)
        for block in self.plan.blocks:
            by_day[block.start.date()].append(block)
        for day, blocks in by_day.items():
            hours = self.hours(self.situation.hours.weeks[""], day, True) - self.busy
            hours = {minute for minute in hours if minute >= self.now.timestamp() // 60}
            spare = sum(block.minutes for block in blocks if block.task_id not in needed)
            assert spare <= len(hours) * 0.8, f"{day} is too full"
            if any(block.reason.why == "ranked" for block in blocks):
                planned = {minute for b in blocks for minute in minutes(b.start, b.end)} & hours
                assert len(planned) <= len(hours) * 0.8, f"{day} is filled past its reserve"
