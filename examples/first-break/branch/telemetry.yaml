type: object
required: [vehicle_id, speed_kmh]
properties:
  vehicle_id: {type: string, pattern: '^VEH-[0-9]{6}$'}
  speed_kmh: {type: number, minimum: 0}
