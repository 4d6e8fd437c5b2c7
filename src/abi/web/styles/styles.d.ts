/** `compileModules` makes a style sheet's text its one export. */
declare module '*.css' {
  export const css: string
}
