// The interface between huddle and an agent adapter. Code outside `src/agents` imports it from here.
export type * from './adapter';
export * from './capabilities';
export type * from './host';
export type * from './launch';
export * from './messages';
export type * from './metadata';
export * from './requests';
export type * from './session';
export type * from './usage';
