openapi: 3.0.3
info: {title: Café, version: 2024-01-01}
paths:
  /orders/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getOrder
      summary: Look up an order
      tags: [reading]
      parameters:
        - {name: country, in: query, schema: {type: string, enum: [SE, NO, 007]}}
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
        - {name: fields, in: query, explode: false, schema: {type: array, items: {type: string}}}
        - {name: filter, in: query, style: deepObject, schema: {type: object}}
        - {name: X-Shop, in: header, schema: {type: integer}}
        - {name: X-Key, in: header, required: true, schema: {type: string}}
      responses:
        200: &order
          description: The order
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Order"}
    delete:
      responses:
        204: {description: Gone}
  /orders:
    post:
      operationId: placeOrder
      description: Bestellt im Café.
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Order"}
      responses:
        201:
          <<: *order
  /refunds:
    post:
      operationId: refund
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: {properties: {amount: {type: number, default: 0.10}, meta: {type: object}}}
      responses: {}
components:
  schemas:
    Order:
      allOf:
        - required: [number]
          properties:
            number: {type: integer, readOnly: true}
        - required: [totalAmount, dueOn]
          properties:
            totalAmount: {type: number}
            dueOn: {type: string, format: date, nullable: true}
            replaces: {$ref: "#/components/schemas/Order"}
