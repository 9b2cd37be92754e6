export const z = 1;
export default "the default";
