export interface Shape { sides: number }
export type Unit = "cm";
export const area = ({ sides }: Shape): number => sides ** 2;
export default interface Nothing {}
