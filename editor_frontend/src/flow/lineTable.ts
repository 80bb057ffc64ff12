import type { Field } from "./model";
import { statePath } from "./paths";
import { slotFor } from "./templates";

/** A table of quantities and prices, and after it the total that later steps can use. */
export function lineTable(name: string, totalName: string, currency: string): Field[] {
  const slot = (key: string) => slotFor(statePath(key));
  const product = { first: slot("quantity"), operation: "multiply", second: slot("price") };
  const money = { type: "number", currency } as const;
  const columns: Field[] = [
    { name: "item", label: "Item", type: "text" },
    { name: "quantity", label: "Quantity", type: "number", min: 0, default: 1 },
    { name: "price", label: "Price", ...money },
    { name: "amount", label: "Amount", ...money, calculate: { tool: "number.calculate", input: product } },
  ];
  const sum = { tool: "list.sum", input: { list: slot(name), column: "amount" } };
  return [
    { name, label: "Lines", type: "list", min: 1, items: { type: "object", label: "Line", fields: columns } },
    { name: totalName, label: "Total", ...money, calculate: sum },
  ];
}
