import { expect, test } from "vitest";
import { parseJson, type Json } from "../api/json";
import { columnTotal, totalledColumns } from "./totals";

test("a total keeps every digit, and is withheld where a cell is no number", () => {
  const total = (rows: string) => columnTotal(parseJson(rows) as Json[], "a");
  expect(String(total('[{"a":0.1},{"a":0.20},{},{"a":9007199254740993}]'))).toBe("9007199254740993.30");
  expect(String(total('[{"a":-0.05},{"a":0.01}]'))).toBe("-0.04");
  expect(total('[{"a":1},{"a":"2"}]')).toBeUndefined();
});

test("amounts are added up, and prices are not", () => {
  const quantity = { name: "quantity", type: "number" };
  const price = { name: "price", type: "number", currency: "EUR" };
  const amount = { name: "amount", type: "number", calculate: {} };
  const names = (...fields: (typeof quantity & { total?: boolean })[]) =>
    totalledColumns({ fields }).map(({ name }) => name);
  expect(names(quantity, price, amount)).toEqual(["amount"]);
  expect(names(quantity, price)).toEqual([]);
  expect(names(price)).toEqual(["price"]);
  expect(names({ ...price, total: false })).toEqual([]);
  expect(names({ ...quantity, total: true }, price)).toEqual(["quantity"]);
});
