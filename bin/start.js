// npm runs `npm start` in the project's root, but relative paths are meant from where the user typed them.
process.chdir(process.env.INIT_CWD ?? '.');
require('./ttymesh.js');
