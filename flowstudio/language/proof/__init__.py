"""Proves that a flow keeps the approval rules, and says what guards its calls. The theory is here.

The proof runs the flow on unknown values, along every route at once.

**A program.** `compiler` flattens a flow, with its bodies and the flows that it calls, into a graph of a few
operations (`program`). Every choice that a run can meet is a fork in that graph: a case, an answer, a
deadline, a failure, a stop from outside. The graph may hold routes that no run takes, but it lacks none.

**A state** stands for many runs at one point of the graph. It has three parts.

- *Values*: a term for each variable (`terms`). A term names where a value came from, so a copy keeps its
  term and a changed value gets a new one. Two equal terms are the same value in every run.
- *Facts*: for each unknown term, the values that it can still have on this route (`facts`). The numbers
  that the flow and the rules compare with cut the number line into cells, and a set of cells is one integer
  (`cells`). A case narrows the set, and a route whose set is empty is dropped.
- *Approvals*: the cards that were approved and not yet used, with the terms that each showed (`approvals`).

**The search** (`search`) pushes states through the graph until no point gets a new one. Where routes meet, it
forgets what nothing later reads, drops a state that another covers, and merges two that differ in one fact.
A state covers another if it allows more values and holds fewer approvals. A step in a cycle reuses the name
of an earlier result once nothing refers to that, so cycles end too. Past a stated bound the flow is refused.

**At a call** (`prover`), each rule that the facts let apply needs enough approvals that showed the very terms
being sent. The call then uses up every approval that fits it. A state that lacks them is a breach: `example`
walks back from it to an input and answers, and `reasons` puts it in words.

Each shortcut errs towards refusing: it adds routes, forgets facts or forgets approvals, never the reverse.

**With no rule**, `survey` runs the same search and notes each way in which a call is reached. `safeguards`
says those ways in sentences, and `weakening` compares them between two versions.
"""
