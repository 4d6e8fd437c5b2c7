import { load } from './load.js'

export const { name, inject, Config, apply } = await load('plugin')
