// The order of one body's nodes: which links go back, and under which node each other one hangs.

export interface Vertex<T> {
  item: T;
  /** One for each exit; undefined where it leads nowhere. */
  targets: (Vertex<T> | undefined)[];
}

export interface Ordering<T> {
  /** Every link that does not go back points down this list. */
  order: Vertex<T>[];
  /** What the entry does not reach, and nothing else leads down to. */
  strays: Vertex<T>[];
  goesBack: (from: Vertex<T>, to: Vertex<T>) => boolean;
  isJoin: (vertex: Vertex<T>) => boolean;
  /** The joins that every route to which passes this vertex last. */
  joinsUnder: (vertex: Vertex<T>) => Vertex<T>[];
}

export function orderGraph<T>(entry: Vertex<T>, vertices: Vertex<T>[]): Ordering<T> {
  const finished: Vertex<T>[] = [];
  const seen = new Set<Vertex<T>>();
  const visit = (root: Vertex<T>) => {
    seen.add(root);
    const stack = [{ vertex: root, left: [...root.targets] }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      if (top.left.length === 0) {
        finished.push(top.vertex);
        stack.pop();
      }
      const target = top.left.pop();
      if (target && !seen.has(target)) stack.push({ vertex: (seen.add(target), target), left: [...target.targets] });
    }
  };
  for (const root of [entry, ...vertices]) if (!seen.has(root)) visit(root);

  const order = [entry, ...finished.filter((vertex) => vertex !== entry).reverse()];
  const rank = new Map(order.map((vertex, index) => [vertex, index]));
  const rankOf = (vertex: Vertex<T>) => rank.get(vertex) ?? 0;
  const goesBack = (from: Vertex<T>, to: Vertex<T>) => rankOf(to) <= rankOf(from);

  const above = new Map<Vertex<T>, Vertex<T>>();
  const joins = new Set<Vertex<T>>();
  const meet = (first: Vertex<T>, second: Vertex<T>) => {
    let [a, b] = [first, second];
    while (a !== b) {
      if (rankOf(a) > rankOf(b)) a = above.get(a) ?? entry;
      else b = above.get(b) ?? entry;
    }
    return a;
  };
  for (const vertex of order) {
    for (const target of vertex.targets) {
      if (!target || goesBack(vertex, target)) continue;
      const other = above.get(target);
      if (other) joins.add(target);
      above.set(target, other ? meet(other, vertex) : vertex);
    }
  }
  const under = new Map<Vertex<T> | undefined, Vertex<T>[]>();
  for (const join of order.filter((vertex) => joins.has(vertex)))
    under.set(above.get(join), [...(under.get(above.get(join)) ?? []), join]);
  return {
    order,
    strays: order.slice(1).filter((vertex) => !above.has(vertex)),
    goesBack,
    isJoin: (vertex) => joins.has(vertex),
    joinsUnder: (vertex) => under.get(vertex) ?? [],
  };
}
