type: object
required: [vehicle_id, speed_kmh, fuel_percentage]
properties:
  vehicle_id: {type: string, pattern: '^VEH-[0-9]{6}$'}
  speed_kmh: {type: number, minimum: 0}
  fuel_percentage: {type: integer, minimum: 0, maximum: 100}
