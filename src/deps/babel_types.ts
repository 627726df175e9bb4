export type * from "npm:@babel/types@8.1.8";
