declare module 'fs-native-extensions' {
  const native: { tryLock(descriptor: number): boolean };
  export default native;
}
