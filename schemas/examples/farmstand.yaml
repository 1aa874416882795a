# A component provider. It refers to orchard, so give it `--ref orchard-2.0.0.json`.
name: farmstand
version: 0.3.0
description: Components that sell an orchard's fruit at the roadside.
keywords: [pulumi, orchard, kind/component]
license: MIT
meta:
  supportPack: true
dependencies:
  - name: orchard
    version: 2.0.0
language:
  python:
    liftSingleValueMethodReturns: true
    pythonRequires: ">=3.10"
    pyproject:
      enabled: true
    readme: |
      # Farm stands

      Components that sell an orchard's fruit at the roadside.

types:
  farmstand:index:Discount:
    type: number
    description: The share taken off a price.
    enum:
      - { name: Regulars, value: 0.1 }
      - { name: Windfall, value: 0.5, description: For fruit picked off the ground. }
  farmstand:index:Cash:
    type: object
    properties:
      kind: { type: string, const: cash }
      currency: { type: string, default: EUR }
    required: [kind]
  farmstand:index:Card:
    type: object
    properties:
      kind: { type: string, const: card }
      terminalKey: { type: string, secret: true }
    required: [kind, terminalKey]
  farmstand:index:Shelf:
    type: object
    description: A shelf, which may hold smaller ones.
    properties:
      variety:
        $ref: /orchard/v2.0.0/schema.json#/types/orchard:index:Variety
      discount:
        $ref: "#/types/farmstand:index:Discount"
      shelves:
        type: array
        items:
          $ref: "#/types/farmstand:index:Shelf"

resources:
  farmstand:index:Stand:
    isComponent: true
    description: A roadside stand. {{% ref #/functions/farmstand:index:listMarkets %}} lists places for it.
    inputProperties:
      trees:
        description: The trees whose fruit it sells.
        type: array
        plain: true
        items:
          $ref: /orchard/v2.0.0/schema.json#/resources/orchard:index:Tree
      location:
        $ref: /orchard/v2.0.0/schema.json#/types/orchard:index:Location
      shelf:
        $ref: "#/types/farmstand:index:Shelf"
      payment:
        description: How customers pay.
        oneOf:
          - $ref: "#/types/farmstand:index:Cash"
          - $ref: "#/types/farmstand:index:Card"
        discriminator:
          propertyName: kind
      staffed: { type: boolean, plain: true, default: false }
      sign:
        $ref: pulumi.json#/Asset
      leaflets:
        $ref: pulumi.json#/Archive
      extras:
        $ref: pulumi.json#/Json
    requiredInputs: [trees]
    properties:
      url: { type: string, description: The page that shows what is in stock. }
      hive:
        $ref: /orchard/v2.0.0/schema.json#/resources/orchard:index:Beehive
    required: [url]
    methods:
      quote: farmstand:index:Stand/quote
      isOpen: farmstand:index:Stand/isOpen
      close: farmstand:index:Stand/close

functions:
  farmstand:index:Stand/quote:
    description: The price of a weight of fruit.
    inputs:
      properties:
        __self__:
          $ref: "#/resources/farmstand:index:Stand"
        kilograms: { type: number }
      required: [__self__, kilograms]
    outputs:
      properties:
        price: { type: number }
      required: [price]
  farmstand:index:Stand/isOpen:
    description: Whether customers are served now.
    inputs:
      properties:
        __self__:
          $ref: "#/resources/farmstand:index:Stand"
      required: [__self__]
    outputs: { type: boolean, plain: true }
  farmstand:index:Stand/close:
    description: Closes the stand for the day.
    inputs:
      properties:
        __self__:
          $ref: "#/resources/farmstand:index:Stand"
      required: [__self__]
  farmstand:index:listMarkets:
    description: The markets that have room for a stand.
    plain: false
    outputs:
      type: array
      items: { type: string }
